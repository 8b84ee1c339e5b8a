separate (Binding_Root.Loader)
package body Versions is

   function In_Name (File : String) return String is
      Real : constant String :=
        (if Index (File, "/") = 0 then File
         else GNAT.OS_Lib.Normalize_Pathname (File));
      Name : String renames
        Real (Natural'Max (Index (Real, "/", Ada.Strings.Backward), Real'First)
              .. Real'Last);
      Mark : constant Natural := Index (Name, ".so.");
   begin
      if Mark in 1 .. Name'Last - 4 and then Name (Mark + 4) in '0' .. '9' then
         return Name (Mark + 4 .. Name'Last);
      end if;
      return "";
   end In_Name;

   function Answer
     (Routine  : Slot;
      Form     : Version_Form;
      Argument : Integer;
      Divisor  : Positive) return String
   is
      Place : constant System.Address := System'To_Address (Routine);

      function Number return Integer
        with Import, Convention => C, Address => Place;
      function Words return Support.Chars
        with Import, Convention => C, Address => Place;
      procedure Output (Major, Minor, Patch : in out Integer)
        with Import, Convention => C, Address => Place;
      procedure Property (Key : Integer; Value : in out Integer)
        with Import, Convention => C, Address => Place;

      Given, Minor, Patch : Integer := -1;
   begin
      if Routine = 0 then
         return "";
      end if;
      case Form is
         when Number_Form =>
            Given := Number;
         when Output_Form =>
            Output (Given, Minor, Patch);
         when Property_Form =>
            Property (Argument, Given);
         when Text_Form =>
            for Letter of Support.Value (Words) loop
               if Letter in '0' .. '9' then
                  exit when Given >= Integer'Last / 10;
                  Given :=
                    10 * Integer'Max (Given, 0)
                    + Integer'Value ((1 => Letter));
               else
                  exit when Given >= 0;
               end if;
            end loop;
      end case;
      return (if Given < 0 then ""
              else Trim (Integer'Image (Given / Divisor), Ada.Strings.Left));
   end Answer;

   function Fits (Version, Accepted : String) return Boolean is
     (Version = "" or else Accepted = ""
      or else
        (for some Last in Version'Range =>
           (Last = Version'Last or else Version (Last + 1) = '.')
           and then Index
             (ASCII.LF & Accepted,
              ASCII.LF & Version (Version'First .. Last) & ASCII.LF) > 0));

   function Image (Accepted : String) return String is
      Feed  : constant Positive := Index (Accepted, (1 => ASCII.LF));
      First : String renames Accepted (Accepted'First .. Feed - 1);
   begin
      if Feed = Accepted'Last then
         return First;
      end if;
      return First & " or " & Image (Accepted (Feed + 1 .. Accepted'Last));
   end Image;

end Versions;

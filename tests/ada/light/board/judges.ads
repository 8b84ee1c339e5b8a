with Sensor.Api; use Sensor.Api;

package Judges is
   use type Rate;

   function Judge (Speed : Rate) return Trend is
     (if Speed = Fast then Falling else Rising) with Convention => C;
end Judges;

using @PACKAGE@

failure(call) = try call() catch error sprint(showerror, error) end
foreach(println, [@PACKAGE@.from_file(), @PATCHED@(), failure(() -> @REMOVED@), failure(() -> @ADDED@)])

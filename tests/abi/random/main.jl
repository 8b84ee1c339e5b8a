const checks = Ref(0)
function expect(label, @nospecialize(found), @nospecialize(value))
    checks[] += 1
    found == value || println(label, " is ", found)
end

CASES
println(checks[], " checks")

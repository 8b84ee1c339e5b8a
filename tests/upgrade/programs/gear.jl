using Gear

gear = gear_open_v2(10)
oil = gear_oil(litres = 0.5, grade = GEAR_FINE)
@assert gear_lubricate(gear, oil) == 8
@assert gear_measure_v2(gear).width == 7
@assert gear_measure_v2(gear_open(1, 2)).width == 2
@assert gear_turn_v1(1) == 2
@assert gear_phase(2 + 4im, Ref(oil)) == 1 + 2im
@assert Integer(GEAR_LEAD) == 2
try gear_turn(1) catch error showerror(stdout, error) end

# Checked calls against the bare `ccall` of the same function: the best of many short runs.
# The two take turns, so that a busy or throttled machine slows both alike.

using Tank

const LIBRARY = ENV["TANK_LIBRARY"]
const CALLS = 20_000

bare_fail(code) = @ccall LIBRARY.tank_fail(code::Cint)::Cint

function bare_level(tank)
    level = Ref{Cdouble}()
    @ccall LIBRARY.tank_level(tank::Ptr{Cvoid}, level::Ref{Cdouble})::Cint
    return level[]
end

function bare_record(tank, samples)
    @ccall LIBRARY.tank_record(tank::Ptr{Cvoid}, samples::Ptr{Cfloat}, length(samples)::Csize_t)::Cint
end

@noinline function repeat_call(f::F, arguments::Vararg{Any,N}) where {F,N}
    for _ in 1:CALLS
        f(arguments...)
    end
end

function nanoseconds(calls...)
    rounds = [map(call -> @elapsed(repeat_call(call...)), calls) for _ in 1:5000]
    return reduce((best, round) -> min.(best, round), rounds) ./ CALLS .* 1e9
end

tank, samples = tank_open("bench", 1), Float32[1, 2]
println("| Julia $VERSION | bare ccall, ns | checked, ns | ratio | bytes allocated | type-stable |")
println("|---|---|---|---|---|---|")
for (label, bare, checked) in [("a status", (bare_fail, 0), (tank_fail, 0)),
                               ("a handle and an output", (bare_level, tank[]), (tank_level, tank)),
                               ("a handle and an array", (bare_record, tank[], samples), (tank_record, tank, samples))]
    floor, time = nanoseconds(bare, checked)
    bytes = @allocated(repeat_call(checked...)) ÷ CALLS
    stable = all(isconcretetype, Base.return_types(first(checked), typeof.(Base.tail(checked))))
    figures = round.((floor, time, time / floor); digits = 2)
    println("| $label | $(figures[1]) | $(figures[2]) | $(figures[3])x | $bytes | $stable |")
end

# Every function of tests/fixtures/tank, through the wrappers and the raw module.

using Test, Tank

const C = Tank.C

collect_garbage() = foreach(_ -> GC.gc(), 1:2)
live() = (collect_garbage(); tank_live[])

function failure(f)
    try
        f()
    catch e
        return e
    end
    error("nothing was thrown")
end

@testset "constants and variables" begin
    @test TANK_VERSION === Cint(10200)
    @test TANK_VENDOR == "Tanks & Co"
    @test TANK_DENSITY === 0.998
    @test tank_live[] == tank_old_count() == 0
    @test Tank.is_available()
    @test basename(Tank.library_path()) == "libtank.so"
end

@testset "errors" begin
    @test tank_fail(0) === nothing
    e = failure(() -> tank_fail(3))
    @test e isa TankError{:tank_status}
    @test (e.call, e.code, e.name, e.message) == (:tank_fail, TANK_ERROR_FULL, "TANK_ERROR_FULL", "the tank is full")
    @test sprint(showerror, e) == "TankError: tank_fail failed with TANK_ERROR_FULL (3): the tank is full"
    @test tank_last_error() === TANK_ERROR_FULL
    @test sprint(showerror, failure(() -> tank_fail(99))) == "TankError: tank_fail failed with unknown (99)"
    @test C.tank_fail(2) === TANK_ERROR_MEMORY
    @test tank_strerror(TANK_OK) == "no error"

    @test (tank_step(0), tank_step(100)) == (0, 100)
    @test_throws "TANK_RC_LOCKED (5): it is locked" tank_step(5)
    @test tank_step_text(1) == "something else"
    @test tank_halve(8) == 4
    @test_throws "EDOM (33)" tank_halve(7)
    @test tank_encode(8, "aabbc") == b"abc"
    @test_throws "TANK_CODEC_TOO_SMALL (70): no room for the result" tank_encode(1, "abc")
    @test (tank_is_error(0), tank_error_code(0), tank_error_name(0)) == (0, TANK_CODEC_FINE, "fine")

    tank_open("t", 1) do tank
        @test tank_poll(tank) === TANK_NOT_READY
        @test_throws "cannot fill with less than nothing" tank_fill(tank, -1)
        @test tank_complaint(tank) == "cannot fill with less than nothing"
        @test_throws "EINVAL" tank_gauge_new(tank, 0)
    end
    @test_throws "tank_unreleased is not in" tank_unreleased()
end

@noinline drop_family() = (tank_gauge_new(tank_open("parent", 1), 1); nothing)
@noinline lone_gauge() = tank_gauge_new(tank_open("kept", 1), 2)

@testset "handles" begin
    tank = tank_open("main", 10)
    @test tank isa Tank.Handle{:tank_t} && isopen(tank)
    @test_throws TankError tank_open("broken", 1)
    @test_throws ArgumentError tank_open(nothing, 1)
    @test_throws TankError tank_clone(tank)
    tank_fill(tank, 2)
    @test tank_clone(tank_level, tank) == 2
    @test_throws "negative capacity" tank_salvage(-1)
    @test tank_live[] == 1

    gauge, builtin, newest = tank_gauge_new(tank, 3), tank_builtin_gauge(tank), tank_get_newest()
    @test (tank_gauge_read(gauge), tank_gauge_read(builtin)) == (6, 2)
    @test newest == tank
    close(newest)
    @test tank_level(tank[]) == 2
    for wrong in (gauge, gauge[], nothing, C_NULL, [1], "tank")
        @test_throws ArgumentError tank_level(wrong)
    end

    adopted = tank_gauge_new(tank, 4)
    tank_adopt(tank, adopted)
    close(adopted)
    @test tank_gauge_read(adopted) == 8
    tank_gauge_free(tank_gauge_new(tank, 1))

    close(tank)
    close(tank)
    @test !any(isopen, (tank, gauge, builtin, newest, adopted))
    @test_throws "freed" tank_level(tank)
    @test_throws "freed" tank_gauge_read(gauge)
    @test_throws "freed" tank_close(tank)
    @test tank_get_newest() === nothing

    owner = tank_open("alias", 1)
    tank_close(tank_get_newest())
    @test !isopen(owner)

    ticket = tank_ticket_take()
    @test tank_ticket_valid(ticket)
    tank_ticket_return(ticket)
    @test_throws "freed" tank_ticket_valid(ticket)
    number = (() -> tank_ticket_take()[])()
    @test live() == 1
    tank_ticket_return(number)

    drop_family()
    @test live() == 0
    gauge = lone_gauge()
    @test live() == 2 && tank_gauge_read(gauge) == 0
    tank_close(tank_get_newest())
    @test (live(), tank_misuses[]) == (0, 0)
end

@testset "values" begin
    tank_open("values", 10) do tank
        @test tank_is_empty(tank) === true
        tank_fill(tank, 4)
        @test tank_range(tank) === (least = 4.0, greatest = 10.0)
        @test tank_drain(tank, 5) == 4
        @test tank_capacity(tank) == 10

        tank_set_valves(tank, TANK_VALVE_INLET | TANK_VALVE_VENT)
        @test repr(tank_valves(tank)) == "TANK_VALVE_INLET | TANK_VALVE_VENT"
        @test repr(TANK_VALVE_INLET | 256) == "TANK_VALVE_INLET | tank_valve(256)"
        @test TANK_VALVE_VENT in tank_valves(tank) && !(TANK_VALVE_OUTLET in tank_valves(tank))
        @test_throws MethodError tank_set_valves(tank, TANK_LIQUID_OIL)
        @test_throws MethodError tank_set_liquid(tank, TANK_VALVE_VENT)
        tank_set_liquid(tank, TANK_LIQUID_OIL)

        tank_configure(tank, tank_info(liquid = TANK_LIQUID_MILK, position = (x = 1, y = 2), tilt = -3))
        info = tank_describe(tank)
        @test (info.name, info.liquid, info.position) == ("values", TANK_LIQUID_MILK, tank_point(1, 2))
        @test (info.limits, info.sealed, info.tilt, info.reading.fraction) == ((0, 10), 1, -3, 0.5)
        @test @inferred((x -> x.tilt)(info)) === Cint(-3)
        @test @inferred((x -> x.name)(info)) == "values"
        tank_configure(tank, Tank.with(info; size = 0, tilt = 2))
        @test tank_describe(tank).tilt == 2
        tank_configure(tank)
        @test tank_describe(tank).tilt == 0
        @test_throws "no member colour" tank_info(colour = 1)
        @test_throws "does not fit" tank_info(tilt = 8)

        level = Ref(1.0)
        @test C.tank_level(tank, level) === TANK_OK && level[] == 0
        box = Tank.Box(tank_info())
        @test C.tank_describe(tank, box) === TANK_OK && box.name == "values"
        box.tilt = -1
        GC.@preserve box pointer(box).position.y = 5
        @test (box.tilt, box.position.y) == (-1, 5)
        @test C.tank_configure(tank, C_NULL) === TANK_OK
    end
    @test tank_other_shape(TANK_SHAPE_ROUND) === TANK_SHAPE_SQUARE
    @test tank_next_serial(typemax(UInt64) - 1) === typemax(UInt64)
    @test_throws InexactError tank_next_serial(-1)
    @test tank_midpoint(tank_point(0, 2), (x = 2,)) === tank_point(1, 1)
    @test repr(tank_point(1, 2)) == "tank_point(x = 1.0f0, y = 2.0f0)"
    @test tank_conjugate(1 + 2im) === 1.0f0 - 2.0f0im
    @test tank_major_version() == 1
    @test tank_sum_two(1, 2.5) == 3.5
    @test tank_twice(4) == 8
    @test TANK_MAX(3, 7) == 7
end

@testset "strings" begin
    tank_open("näme", 1) do tank
        @test tank_name(tank) == tank_copy_name(tank) == "näme"
        @test tank_format(tank) == "näme: 0"
        @test (tank_label_size(tank), tank_label(tank)) == (8, "[näme]")
    end
    @test tank_greet(SubString("you!", 1, 3)) == tank_greet(b"you") == "Hello, you"
    @test tank_greet(nothing) == "Hello"
    @test_throws ArgumentError tank_greet("a\0b")
    tank_free_text(C.tank_greet("raw"))
    @test tank_live[] == 0
    @test tank_liquid_name(TANK_LIQUID_OIL) == "oil"
    @test tank_count_spaces("a \0 b") == 2
    @test (tank_total_length(["ab", "cde"]), tank_total_length(String[])) == (5, 0)
    @test tank_count_words(split("a b c")) == 3
    @test tank_liquids() == ["water", "oil", "milk"]
    mangled = tank_mangle("f")
    @test mangled isa tank_mangled_name && mangled == "_Zf" && tank_is_mangled(mangled)
    @test_throws ArgumentError tank_mangle(mangled)
end

@testset "arrays" begin
    tank_open("arrays", 9) do tank
        @test tank_samples(tank) == []
        tank_record(tank, 1:3)
        @test tank_samples(tank) == tank_peek(tank) == Float32[1, 2, 3]
        @test (tank_first_samples(tank, 2), tank_first_samples(tank, 8)) == ([1, 2], [1, 2, 3])
        tank_record(tank, view(Float32[1, 2, 3, 4], 1:2:4))
        @test tank_samples(tank) == [1, 3]
        @test_throws "holds another type" C.tank_record(tank, [1.0], 1)
        @test_throws "not next to each other" C.tank_record(tank, view(Float32[1, 2, 3], 1:2:3), 2)
        tank_fill(tank, 3)
        @test tank_list() == [tank]
        @test tank_total([tank, tank]) == 6
    end
    @test tank_list() == []
    @test tank_dot([1, 2], [3.0, 4.0]) == 11
    @test_throws DimensionMismatch tank_dot([1], [1, 2])
    @test tank_negate([1, -2]) == [-1, 2]
    @test tank_ramp(3) == [0, 1, 2]
    @test_throws ArgumentError tank_ramp(-1)
    values, cells = [1.0, 2.0], Cint[1, 2]
    @test tank_double_all(values) === values == [2, 4]
    @test_throws ArgumentError tank_double_all([1, 2])
    tank_clear(cells)
    @test cells == [0, 0]
    @test tank_checksum(UInt16[1, 2, 300]) == 303
    @test tank_volume([2.0, 3, 4]) == 24
    @test_throws DimensionMismatch tank_volume([1.0, 2])
    @test tank_corners()[4] === tank_point(1, 1)
    @test Tuple(tank_shout(3, "hello")) == (b"HEL", 3)
end

@noinline drop_blocks(count) = foreach(_ -> tank_device_alloc(300_000), 1:count)

@testset "device memory" begin
    block, total, host = tank_device_alloc(12), tank_device_alloc(4), zeros(Float32, 3)
    @test pointer(block) isa CuPtr{Cvoid} && sizeof(block) == 12
    tank_upload(block, Float32[1, 2, 3], 12)
    tank_scale(2, block, 3)
    tank_scale(block, block + 4, 2)
    tank_download(host, block, 12)
    @test host == [2, 8, 12]
    tank_add_firsts([block, block + 8], total)
    @test tank_read_address(tank_address_of(total)) == 14
    @test tank_address_of(CuPtr{Cfloat}(block) + 4) == pointer(block + 4)

    @test_throws "is host memory" tank_scale(2, host, 3)
    @test_throws "is host memory" C.tank_scale(2, pointer(host), 3)
    @test_throws "is host memory" tank_add_firsts([host], total)
    @test_throws "is device memory" tank_download(block, block, 4)
    @test_throws "is device memory" tank_dot(block, [1])
    @test_throws DimensionMismatch tank_upload(block, host, 13)
    @test_throws DimensionMismatch tank_scale(2, block + 4, 3)
    @test_throws "has 8 bytes" tank_upload(block, Ref(host, 2), 12)
    @test_throws "has 4 bytes" tank_scale(2, Tank.Runtime.view_into(block, pointer(block + 8)), 2)
    @test_throws BoundsError block + 13
    @test_throws "part of" tank_device_free(block + 4)
    @test Tank.Runtime.with_addresses(p -> unsafe_load(Ptr{UInt}(unsafe_load(p, 2))), 1, block) == UInt(block)

    tank_enter_site(1)
    @test tank_current_site() === tank_site(1)
    tank_device_free(total)
    @test tank_current_site() == 1
    doomed = tank_device_alloc(4)
    tank_reset_site()
    @test !isopen(doomed) && isopen(block)
    close(block)
    tank_enter_site(tank_site(0))

    drop_blocks(20)
    @test_throws "TANK_ERROR_MEMORY" tank_device_alloc(2^21)
    @test (live(), tank_misuses[]) == (0, 0)
end

@noinline function lend(tank, block)
    tank_set_weights(tank, collect(1.0:1000), 1000)
    tank_set_overflow(tank, tank_open("spare", 1))
    tank_upload_later(tank, block, fill(7.0f0, 1000), 4000)
    return nothing
end

@testset "what C keeps" begin
    tank, block = tank_open("keeper", 1), tank_device_alloc(4000)
    lend(tank, block)
    @test live() == 3
    foreach(_ -> fill(NaN, 1000), 1:100)
    @test (tank_weight_sum(tank), tank_overflow_name(tank)) == (500_500, "spare")
    tank_wait(tank)
    @test tank_read_address(block + 3996) == 7
    tank_set_overflow(tank, nothing)
    @test live() == 2
    foreach(close, (tank, block))
    @test isempty(Tank.Runtime.KEPT)
end

@noinline listen(tank, heard) = tank_listen((from, level) -> push!(heard, (tank_name(from), level)), tank)

@testset "callbacks" begin
    tank, heard = tank_open("calls", 5), []
    @test tank_each((name, levels) -> (push!(heard, (name, levels)); 4)) == 4
    @test pop!(heard) == ("calls", [0, 5])
    @test_throws "inside" tank_each((_, _) -> error("inside"))

    listen(tank, heard)
    collect_garbage()
    tank_fill(tank, 2)
    @test pop!(heard) == ("calls", 2)
    tank_listen(tank, (_, _) -> error("later"))
    @test_throws "later" tank_fill(tank, 1)
    tank_listen(tank)
    @test tank_fill(tank, 1) === nothing

    tank_when_done(() -> push!(heard, :done), tank)
    collect_garbage()
    tank_wait(tank)
    @test heard == [:done] && isempty(Tank.Runtime.ROOTED_CALLBACKS)

    @test tank_apply(x -> x + length(heard), 2) == 3
    @test tank_apply(@cfunction(sqrt, Cdouble, (Cdouble,)), 9) == 3
    @test_throws DomainError tank_apply(sqrt, -1)
    @test_throws ArgumentError tank_apply(nothing, 1)
    @test tank_on_thread(() -> (GC.gc(); 5)) == 5
    @test_throws "elsewhere" tank_on_thread(() -> error("elsewhere"))
    close(tank)
    @test (live(), tank_misuses[]) == (0, 0)
end

allocations(f::F, arguments::Vararg{Any,N}) where {F,N} = (f(arguments...); @allocated f(arguments...))

@testset "calls are type-stable and allocate nothing" begin
    tank, block, samples = tank_open("fast", 1), tank_device_alloc(4), Float32[1]
    for (f, arguments...) in [(tank_level, tank), (tank_range, tank), (tank_fill, tank, 0.0), (tank_poll, tank),
                              (tank_record, tank, samples), (tank_scale, 2.0f0, block, 1), (tank_wait, tank)]
        @inferred f(arguments...)
        f === tank_wait || @test allocations(f, arguments...) == 0
    end
    close(@inferred tank_open("inferred", 1))
    foreach(close, (tank, block))
end

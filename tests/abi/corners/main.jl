using Corners, Test

# Each loop is compiled with its start, so that it reads before the change.
function seen(read, which)
    start(which)
    while read() == 0 end
    finish()
    return read()
end

@testset "corners" begin
    @test Int[SHELF_TOP, REACH, stock[]] == [42, 6, 2]
    @test [renamed(), labelled(), edition()] == [2, 2, 1]
    @test [tripled(5), Int(heading()), large_tally()] == [15, 4, 2^40]

    signals, lone = signals_now(), lone_signal()
    @test seen(() -> unsafe_load(signals.plain), 0) == 1
    @test seen(() -> unsafe_load(signals).atomic, 1) == 1
    @test seen(() -> raised[], 2) == 1
    @test seen(() -> unsafe_load(lone), 3) == 1

    @test Corners.primes[] == (2, 3, 5, 7)
    @test_throws ArgumentError Corners.primes[] = (1, 1, 1, 1)

    grid = Float64[11 12 13; 21 22 23]
    @test [cell(2, 3, grid, 0, 2), cell(2, 3, grid, 1, 0), fixed_cell(grid, 0, 1)] == [13, 21, 12]
    @test cell(2, 3, Float64[11, 12, 13, 21, 22, 23], 1, 1) == 22
    @test_throws DimensionMismatch cell(2, 3, permutedims(grid), 0, 0)
    @test_throws DimensionMismatch fixed_cell(grid[1:1, :], 0, 0)
    @test_throws "grid" cell(2, 3, Float64[11, 12, 13], 0, 0)

    @test sum_between(Cint[1, 2], 0, 1, 10) == 13

    @test [open_ended_x((x = 1.5,), 7), closed_off_x((x = 2.5,), 7)] == [1.5, 2.5]
    @test [askew_value(askew_of(9), 7), restless_value((value = 8,), 7)] == [9, 8]

    @test foreign_difference(7, 2) == 5
    @test chain_digits((digit = 1, next = (digit = 2, next = (digit = 3,)))) == 321
    @test [GEAR_HIGH + 1, 2 * GEAR_HIGH, GEAR_HIGH - GEAR_LOW] == [5, 8, 3]
    @test GEAR_LOW < 2 <= GEAR_HIGH
end
println("done")

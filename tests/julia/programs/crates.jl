# What goes wrong when a wrapper takes its steps in another order, or holds too little.

using Test, Crates

collect_garbage() = foreach(_ -> GC.gc(), 1:2)

# The copies take 200 MB, so there is a collection among them, when only the wrapper refers to the crate.
names_of_dropped() = crate_names(crate_new(), 50_000)

@testset "a result is copied before its handle can be collected" begin
    @test count(!startswith('a'), names_of_dropped()) == 0
    @test last_word(SubString("in a copy of the argument", 1, 9)) == "copy"
end

@testset "no length is asked for NULL" begin
    @test crate_new(crate_label) == ""
end

@testset "a child that is freed with its parent is freed once" begin
    outer = crate_new()
    inner, other = crate_inside(outer), crate_inside(outer)
    crate_free_all([outer, inner])
    @test !any(isopen, (outer, inner, other))
    collect_garbage()
    @test (crates_alive[], crates_freed_twice[]) == (0, 0)
end

@testset "a bad argument is refused before anything is changed" begin
    outer = crate_new()
    inner = crate_inside(outer)
    @test_throws InexactError crate_free_after(outer, 2^40, nothing)
    @test_throws "freed" crate_free_after(outer, 1, dock_new(identity))
    @test isopen(outer) && isopen(inner)
    @test_throws InexactError Crates.notify(() -> nothing, 0.5)
    @test isempty(Crates.Runtime.ROOTED_CALLBACKS)
end

@testset "the NULL of an integer handle is zero" begin
    @test permit_number.((nothing, 0, C_NULL, permit_new(5))) == (0, 0, 0, 5)
    @test permit_new(0) === nothing
    @test_throws ArgumentError permit_free(nothing)
end

@testset "a handle of the user's own type" begin
    dock = dock_new()
    @test dock[] === Crates.C.Dock(4096)
    @test dock_address.((dock, dock[], nothing)) == (4096, 4096, 0)
    dock_free(dock)
    @test_throws "freed" dock_address(dock)
end

@testset "errno is that of the call" begin
    code(number) = try (Libc.errno(Libc.EIO); fail_with(number)) catch e e.code end
    @test (code(0), code(Libc.EDOM)) == (0, Libc.EDOM)
end

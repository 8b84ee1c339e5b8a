using Test
import Awkward as A

@testset "awkward names and types" begin
    @test A.with(A.nothing_, 1, 1, 1, 1, 1) === nothing
    @test_throws "with failed with end (2): described" A.with(A.end_, 1, 1, 1, 1, 1)
    @test A.Inf == 4 && A.Handle(1, 2, 3).Runtime == 1 && sizeof(A.empty()) == 0
    @test A.ALL_BITS == typemax(UInt64)
    @test A.module_ == "a \0 \xff \$(x) \u202e"
    @test A.VERSION[] == "1.2"
    @test_throws "is const" A.VERSION[] = 0
    @test A.eval_(A.values(f = 1.5)) == 1.5

    later = A.Box(A.later(timer = (var"local" = 40,)))
    timer = A.Timer(next = pointer(later))
    @test timer.next === pointer(later) && timer.more isa NTuple{2,A.later_p}
    GC.@preserve later @test A.Set(Ref(timer), 2) == 42
    @test A.Set !== Base.Set
    @test isempty(intersect(names(A), names(Base)))
end

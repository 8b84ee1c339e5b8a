# Every line of tests/fixtures/cases.

using Test
import Types as T, Macros as M, Names as N

layout(type) = (sizeof(type), Base.datatype_alignment(type))

@testset "types.h" begin
    @test layout.([T.number, T.tagged, T.vec2, T.vec4]) == [(8, 8), (24, 8), (8, 8), (16, 16)]
    @test sizeof(T.tensor_map) == 128 && UInt(pointer(T.Box(T.tensor_map()))) % 128 == 0
    @test sizeof.([T.wire, T.anonymous, T.flexible, T.extended]) == [5, 24, 8, 32]
    @test sizeof.([T.complex_member, T.counter, T.simd, T.wide_enum]) == [24, 28, 32, 8]
    @test T.wire(c = 1, i = -2).i == -2
    wide = T.wide_bits(address = 2^52 - 2, extra = 0xabc)
    @test (wide.address, wide.extra) == (2^52 - 2, 0xabc)
    @test T.anonymous(d = 1.5, b = 2).d == 1.5
    @test T.counter(grid = [[1, 2, 3], [4, 5, 6]]).grid[2][3] == 6
    @test T.complex_member(z = 1 + 2im).z === 1.0 + 2.0im
    @test T.simd(v = 1:4).v[3].value == 3
    for x in (-1.5, 0.0, 1e-320, Inf, big(2)^63 + 1)
        @test T.extended(x = x).x == x
    end
    box = T.Box(T.flexible(count = 2); extra = 16)
    GC.@preserve box @test unsafe_load(unsafe_store!(pointer(box).values, 2.5, 2), 2) == 2.5
    @test Integer.([T.LOW, T.MID, T.HIGH, T.TOP, T.NONE, T.HUGE_BIT]) == [16, 32, 33, 33, -1, 2^32]

    @test T.number_value(T.number(d = 2.5)) == 2.5
    @test T.vec2_swap(T.vec2(1, 2)) === T.vec2(2, 1)
    @test T.vec4_sum(T.vec4(1, 2, 3, 4)) == 10
    @test repr(T.bits_make()) == "bits(small = -1, flag = 0x00000001, name = \"abc\")"
    @test T.level_unknown() == 15 && repr(T.level_unknown()) == "level(15)"
    @test T.lowest() === typemin(Cint)
    @test T.same_size(2^32) == 2^32
    @test T.is_absent(C_NULL) && T.is_absent(nothing) && !T.is_absent(Cint[])
    @test T.no_text() === nothing
    @test T.sum_two_doubles(2, 1.0, 2.0) == 3
    @test T.renamed(1) == 2
    @test T.twice(2) == 4
    @test (Int(T.side()), T.couple(4).second) == (3, 5)
    @test_throws "declared_but_missing is not in" T.declared_but_missing()
    @test T.shared_counter[] == 7
    T.shared_counter[] = 8
    @test unsafe_load(pointer(T.shared_counter)) == 8
end

@testset "macros.h" begin
    @test (M.SHIFTED, M.PRECEDENCE, M.NEGATIVE_HEX, M.HALF, M.MODE) === Cint.((256, 8, -16, 3, 493))
    @test (M.WRAPPED, M.LARGEST, M.LETTER) === Cint.((-1946157056, 2147483647, 97))
    @test (M.WHOLE_SIZE, M.FIVE, M.WORD, M.STAGE_BIT) === (typemax(UInt64), UInt64(5), UInt64(8), UInt64(2^32))
    @test M.TENTH === 0.1f0
    @test M.GREETING == "cost: \$5 \"net\"\\n"
    @test M.LEGACY_STREAM === M.stream_t(1)
    @test !any(name -> isdefined(M, name), (:OPEN_BLOCK, :LIST, :BUILT, :gone))
    @test_throws "work_v2 needs the library" M.work(1)
    @test_throws "MACROS_LIBRARY" M.work(1)
    @test !M.is_available()
end

@testset "names.h" begin
    @test (N.QUEUE_CAP, N.queue_cap(3).depth) == (0, 3)
    @test N.Msg(N.MSG_NONE).msg isa N.MSG
    @test N.MODE_A isa N.enum_mode && N.mode === Cuint
    info = N.struct_info(var"end" = 1, var"function" = 2, type = 3, var"in" = 4, two__bars = 5)
    @test (info.end, info.function, info.type, info.in, info.two__bars) == (1, 2, 3, 4, 5)
    @test N.info(Ref(info)) == 12
    @test N.wait_for(N.stream(1), 1, 2, 3, 4, 5, 6) == 22
    @test (N.makeThing(), N.make_thing(), N.length(3), N.error(4), N.copy2DToArray()) == (1, 2, 3, 4, 5)
    @test N.documented() == 6
    @test !Base.isexported(N, :length) && Base.isexported(N, :makeThing)
    text = only(Base.Docs.meta(N.C)[Base.Docs.Binding(N.C, :documented)].docs).second.text[1]
    for part in ("100% of {braces}", "\\backslashes", "\$(run)", "\"\"\"quotes\"\"\"", "=#", "--")
        @test occursin(part, text)
    end
end

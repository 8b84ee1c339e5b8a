# The drop-in files that blas.toml, plain.toml, grid.toml and a spec give, inside packages that stand in for their own.

using Test

mkpath("stand_ins")
write("stand_ins/Blas_jll.jl", "module Blas_jll; const libblas = \"libblas\"; export libblas; end")
write("stand_ins/CEnum.jl", "module CEnum; include($(repr(joinpath(@__DIR__, "stand_ins.jl")))); end")
push!(LOAD_PATH, abspath("stand_ins"))

module Host
const libblas = "libblas"
using CEnum: CuPtr, PtrOrCuPtr, CuRef, INITIALIZED, initialize_context, check, @checked, @gcsafe_ccall
include(ARGS[1])
end

@testset "in the manner of CUDA.jl" begin
    version = Ref{Cint}()
    @test Host.blasGetVersion(version) === nothing && version[] == 3 && Host.INITIALIZED[] == 0
    @test Host.unchecked_blasCopy(Host.CuPtr{Cvoid}(0), "x") === Host.BLAS_BAD && Host.INITIALIZED[] == 1
    @test_throws "failed with 1" Host.blasCopy(Host.CuPtr{Cvoid}(1), "")
    @test Host.blasFlags(Cint(-3), Cuint(1)).tilt == -3
    @test Host.blasTilt(Host.blasFlags(Cint(-3), Cuint(1)), Host.cuComplex(0f0, 1f0), true) == 2
    @test Host.BLAS_LIMIT == 16 && !isdefined(Host, :BLAS_VERSION) && !isdefined(Host, :blasSscal)
end

include(ARGS[2])

@testset "in the manner of Clang.jl" begin
    @test names(LibBlas) == [:Blas_jll, :LibBlas, :blasGetCount, :blasGetVersion]
    @test LibBlas.blasGetVersion(C_NULL) === LibBlas.BLAS_BAD
    @test haskey(Base.Docs.meta(LibBlas), Base.Docs.Binding(LibBlas, :blasGetVersion))
end

include(ARGS[3])
Core.eval(LibGrid, :(const libgrid = "libgrid"))
using .LibGrid: LibGrid as G

zeroed(T) = Ptr{T}(Libc.calloc(1, sizeof(T)))

@testset "Clang.jl's options" begin
    options = G.grid_options()
    options.depth = 7
    @test G.grid_size(Ref(options)) == 7
    @test G.grid_size_v2(Ref(options), cglobal((:grid_size_v2, "libgrid"))) == 7
    points = [G.grid_point(1, 2), G.grid_point(3, 4)]
    GC.@preserve points pointer(points).y = 20
    @test G.grid_sum(points, 2) == 23
    @test G.GRID_DEFAULT isa Enum && instances(G.grid_kind) == (G.GRID_DENSE, G.GRID_SPARSE)
    @test G.grid_add(2, Cint(3), Cint(4)) == 7
    @test G.grid_length(UInt8[65, 0], C_NULL, 1) == 2
    @test G.GRID_CODE(1, 2) == 1002 && G.GRID_FLAG === 0x04 && G.GRID_FIRST === G.grid_t(1)
    cell = unsafe_load(zeroed(G.grid_cell))
    @test cell.next === Ptr{G.grid_cell}(0) && cell._end == 0
end

@testset "what Clang.jl gets wrong" begin
    @test G.grid_second(Ref(G.grid_samples(1, G.grid_value.((0.0, Cint(40), 0.0, 0.0))))) == 41
    @test G.grid_whole(G.grid_number(2.5)) == 2.5
    @test G.grid_unpack(G.grid_packed(Cchar(1), Cint(20))) == 21
    bits = zeroed(G.grid_bits)
    bits.across, bits.wide, bits.tilt = 0xfffff, 100, -3
    @test G.grid_read(bits) == 0xfffff + 97
    @test (unsafe_load(bits).tilt, unsafe_load(bits).across) == (-3, 0xfffff)
end

module Usual
const libgrid = "libgrid"
include("stand_ins.jl")
include(ARGS[4])
end

@testset "records stored as bytes, in the usual style" begin
    @test Usual.grid_read(Ref(Usual.grid_bits(-3, 100, 7))) == 104
    @test Usual.grid_unpack(Usual.grid_packed(1, 20)) == 21
end

@testset "members through a pointer, in $style" for style in (G, Usual)
    attribute = zeroed(style.grid_attribute)
    attribute.id, attribute.value.size.y = 1, 2
    @test (unsafe_load(attribute).id, unsafe_load(attribute).value.size.y) == (1, 2)
end

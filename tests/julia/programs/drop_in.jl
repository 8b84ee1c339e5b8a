# The drop-in files that blas.toml and plain.toml give, inside packages that stand in for their own.

using Test

module Host
const libblas = "libblas"
include("stand_ins.jl")
include(ARGS[1])
end

@testset "in the manner of CUDA.jl" begin
    version = Ref{Cint}()
    @test Host.blasGetVersion(version) === nothing && version[] == 3 && Host.INITIALIZED[] == 0
    @test Host.unchecked_blasCopy(Host.CuPtr{Cvoid}(0), "x") === Host.BLAS_BAD && Host.INITIALIZED[] == 1
    @test_throws "failed with 1" Host.blasCopy(Host.CuPtr{Cvoid}(1), "")
    @test Host.blasFlags(-3, 1).tilt == -3
    @test Host.blasTilt(Host.blasFlags(-3, 1), Host.cuComplex(0, 1), true) == 2
    @test Host.BLAS_LIMIT == 16 && !isdefined(Host, :BLAS_VERSION) && !isdefined(Host, :blasSscal)
end

mkpath("stand_ins")
write("stand_ins/Blas_jll.jl", "module Blas_jll; const libblas = \"libblas\"; export libblas; end")
write("stand_ins/CEnum.jl", "module CEnum; include($(repr(joinpath(@__DIR__, "stand_ins.jl")))); export @cenum, Cenum; end")
push!(LOAD_PATH, abspath("stand_ins"))
include(ARGS[2])

@testset "in the manner of Clang.jl" begin
    @test names(LibBlas) == [:LibBlas, :blasGetCount, :blasGetVersion]
    @test LibBlas.blasGetVersion(C_NULL) === LibBlas.BLAS_BAD
    @test haskey(Base.Docs.meta(LibBlas), Base.Docs.Binding(LibBlas, :blasGetVersion))
end

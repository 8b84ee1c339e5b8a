using Test, Styled, Vendor

@testset "options" begin
    @test Styled.library_path() == ENV["VENDOR_LIBRARY"]
    @test names(Styled) == [:Liquid, :Styled]
    @test Styled.major_version() == 1 && Styled.PREPARED[] == 0
    @test Styled.LibTank.fail(Cint(0)) === Styled.OK && Styled.OK isa Styled.Status
    @test_throws "Spill: tank_fail failed with TANK_ERROR_ARGUMENT (1)" Styled.fail(Cint(1))
    @test (Styled.PREPARED[], Styled.SUPERVISED[]) == (1, 1)
    @test_throws MethodError Styled.fail(1)
    @test Styled.greet("you") == "Hello, you" && !isdefined(Styled, :free_text)

    Styled.open("small", 2.0) do tank
        Styled.fill(tank, 2.0)
        @test_throws Styled.Spill Styled.fill(tank, 1.0)
        Styled.MAKE_ROOM[] = () -> Styled.drain(tank, 2)
        Styled.fill(tank, 1.0)
        @test Styled.clone(Styled.level, tank) == 1
    end

    block = Styled.device_alloc(Csize_t(4))
    array = Vendor.ROCArray(reinterpret(Vendor.ROCPtr{Cfloat}, pointer(block)), 1)
    Styled.upload(array, Float32[3], Csize_t(4))
    Styled.scale(array, array, Csize_t(1))
    @test Styled.read_address(block) == 9
    @test_throws DimensionMismatch Styled.scale(2, array, Csize_t(2))
    @test_throws ArgumentError Styled.download(array, block, Csize_t(4))
    @test_throws ArgumentError Styled.record(Styled.open("t", 1.0), array)
end

@testset "a JLL's product" begin
    library(product) = Styled.Runtime.Library(; package = Styled, name = "jll", variable = "UNSET", product)
    @test !Styled.Runtime.is_available(library(() -> Vendor.not_built))
    @test_throws "no build for this platform" Styled.Runtime.library_path(library(() -> Vendor.not_built))
    lazy = Base.Libc.Libdl.LazyLibrary(ENV["VENDOR_LIBRARY"])
    @test Styled.Runtime.library_path(library(() -> lazy)) == ENV["VENDOR_LIBRARY"]
end

# Write a compressed matrix with an attribute to moons.h5, and read it back.
#
#     bindgen-multi --target julia --spec hdf5
#     julia --project=out/hdf5/julia examples/hdf5/matrix.jl

using HDF5Bindings

# HDF5 stores a matrix row by row, and Julia column by column.
orbits = [1.5 2 3; 4 5 6]

H5Fcreate("moons.h5", H5F_ACC_TRUNC()) do file
    layout = H5Pcreate(H5P_DATASET_CREATE())
    H5Pset_chunk(layout, [1, 3])
    H5Pset_deflate(layout, 6)
    H5Dcreate2(file, "orbits", H5T_IEEE_F64LE(), H5Screate_simple(size(orbits)); dcpl_id = layout) do dataset
        H5Dwrite(dataset, H5T_NATIVE_DOUBLE(), permutedims(orbits))
        H5Acreate2(dataset, "year", H5T_STD_I32LE(), H5Screate(H5S_SCALAR)) do year
            H5Awrite(year, H5T_NATIVE_INT(), Ref{Cint}(1610))
        end
    end
end

dataset = H5Dopen2(H5Fopen("moons.h5", H5F_ACC_RDONLY()), "orbits")
cells = zeros(reverse(H5Sget_simple_extent_dims(H5Dget_space(dataset)).dims)...)
H5Dread(dataset, H5T_NATIVE_DOUBLE(), cells)
year = Ref{Cint}()
H5Aread(H5Aopen(dataset, "year"), H5T_NATIVE_INT(), year)
@assert permutedims(cells) == orbits && year[] == 1610

# A buffer that is too short never reaches HDF5.
@assert (try H5Dread(dataset, H5T_NATIVE_DOUBLE(), zeros(5)) catch e e end) isa DimensionMismatch

try
    H5Fopen("absent.h5", H5F_ACC_RDONLY())
catch e
    e isa HDF5BindingsError || rethrow()
    println(e.message)
end

# Writes a compressed matrix with an attribute to moons.h5, and reads it back.
#   bindgen-multi --target r --spec hdf5 && R CMD INSTALL out/hdf5/r && Rscript examples/hdf5/matrix.R
library(hdf5)

# HDF5 stores a matrix row by row, and R column by column.
orbits <- rbind(c(1.5, 2, 3), c(4, 5, 6))

file <- H5Fcreate("moons.h5", H5F_ACC_TRUNC())
layout <- H5Pcreate(H5P_DATASET_CREATE())
H5Pset_chunk(layout, c(1, 3))
H5Pset_deflate(layout, 6)
dataset <- H5Dcreate2(file, "orbits", H5T_IEEE_F64LE(), H5Screate_simple(dim(orbits)), dcpl_id = layout)
H5Dwrite(dataset, H5T_NATIVE_DOUBLE(), buf = t(orbits))
year <- H5Acreate2(dataset, "year", H5T_STD_I32LE(), H5Screate(H5S_SCALAR))
H5Awrite(year, H5T_NATIVE_INT(), 1610L)
for (each in list(year, dataset, file)) close(each)

dataset <- H5Dopen2(H5Fopen("moons.h5", H5F_ACC_RDONLY()), "orbits")
shape <- H5Sget_simple_extent_dims(H5Dget_space(dataset))$dims
cells <- hdf5_buffer("double", length = prod(shape))
H5Dread(dataset, H5T_NATIVE_DOUBLE(), buf = cells)
stopifnot(identical(matrix(cells[], shape[1], byrow = TRUE), orbits))
when <- hdf5_buffer("int", length = 1)
H5Aread(H5Aopen(dataset, "year"), H5T_NATIVE_INT(), when)
stopifnot(when[] == 1610)

# A buffer that is too short never reaches HDF5.
stopifnot(inherits(try(H5Dread(dataset, H5T_NATIVE_DOUBLE(), buf = hdf5_buffer("double", length = 5)), silent = TRUE), "try-error"))

writeLines(tryCatch(H5Fopen("absent.h5", H5F_ACC_RDONLY()), hdf5_error = conditionMessage))

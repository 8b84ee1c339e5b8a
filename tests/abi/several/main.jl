using Porch
say(label, values...) = println(label, ": ", join(values, " "))
or_error(f) = try f() catch e; e isa Porch.Runtime.LibraryError ? e.message : rethrow() end

say("constants", PORCH_CREATE, PORCH_ALL_ONES, PORCH_SIDES)
say("size", porch_size(), sizeof(porch))
say("last", porch_last(Ref(porch(steps = -1, last = 42))))
say("number", porch_number())
say("copy", porch_copy("hello"))
say("descriptor", or_error(porch_descriptor))
say("area", or_error(() -> porch_glaze(porch_pane(2, 3), PORCH_FROSTED)))

# Callbacks without user data, nested and in number, share a few entry points.
nested(depth) = depth == 0 ? 0 : porch_apply(n -> n + nested(depth - 1), depth)
@assert nested(20) == 210
@assert all(k -> porch_apply(n -> n + k, 1) == k + 1, 1:300)
@assert maximum(length, values(Porch.Runtime.DOORS)) <= 64

# A DLL, with each section where Windows would load it.
file, image = read("porch.dll"), zeros(UInt8, 1 << 20)
field(T, offset) = Int(only(reinterpret(T, file[offset .+ (1:sizeof(T))])))
header = field(UInt32, 0x3c)
copyto!(image, 1, file, 1, 1024)
for section in header + 24 + field(UInt16, header + 20) .+ 40 .* (0:(field(UInt16, header + 6) - 1))
    copyto!(image, field(UInt32, section + 12) + 1, file, field(UInt32, section + 20) + 1, field(UInt32, section + 16))
end
@assert GC.@preserve image Porch.Runtime.imported_dlls(Ptr{Cvoid}(pointer(image))) == ["KERNEL32.dll", "msvcrt.dll"]

@assert endswith(or_error(() -> porch_wide(1.0)), "only on aarch64-linux")

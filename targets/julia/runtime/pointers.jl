"""
    CuPtr{T}

The address of a `T` in device memory. `CuPtr{T}(x)` converts a number, another pointer, or the
memory of another package. As with `Ptr`, arithmetic counts bytes.
"""
primitive type CuPtr{T} Sys.WORD_SIZE end

"The address of a `T` that either the host or the device may use."
primitive type PtrOrCuPtr{T} Sys.WORD_SIZE end

"In a signature: the address of a single `T` in device memory."
primitive type CuRef{T} Sys.WORD_SIZE end

"In a signature: the address of a single `T` in either memory. A plain value will do."
primitive type RefOrCuRef{T} Sys.WORD_SIZE end

const DeviceAddress{T} = Union{CuPtr{T},PtrOrCuPtr{T}}

CuPtr{T}(x) where {T} = reinterpret(CuPtr{T}, UInt(x))
PtrOrCuPtr{T}(x) where {T} = reinterpret(PtrOrCuPtr{T}, UInt(x))
Base.UInt(p::DeviceAddress) = reinterpret(UInt, p)
Base.convert(::Type{CuPtr{T}}, p::DeviceAddress) where {T} = CuPtr{T}(p)
Base.eltype(::Type{<:DeviceAddress{T}}) where {T} = T

Base.:+(p::DeviceAddress, bytes::Integer) = typeof(p)(UInt(p) + bytes % UInt)
Base.:-(p::DeviceAddress, bytes::Integer) = typeof(p)(UInt(p) - bytes % UInt)
Base.:-(p::DeviceAddress, q::DeviceAddress) = (UInt(p) - UInt(q)) % Int
Base.:(==)(p::DeviceAddress, q::Union{DeviceAddress,Ptr}) = UInt(p) == UInt(q)
Base.:(==)(p::Ptr, q::DeviceAddress) = q == p
Base.hash(p::DeviceAddress, seed::UInt) = hash(Ptr{Cvoid}(UInt(p)), seed)

function Base.show(io::IO, p::DeviceAddress{T}) where {T}
    print(io, nameof(typeof(p)), '{', T, "}(", repr(UInt(p)), ')')
end

# Generated packages that know nothing of each other recognise device memory by this conversion.
Base.unsafe_convert(::Type{Core.LLVMPtr{Cvoid,1}}, p::DeviceAddress) =
    reinterpret(Core.LLVMPtr{Cvoid,1}, p)

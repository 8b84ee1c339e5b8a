# What records that are stored as bytes need.

struct _PREFIX_BitPtr{T}
    record::Ptr{UInt8}
    offset::Int
    width::Int
end

function Base.unsafe_load(p::_PREFIX_BitPtr{T}) where {T}
    bits = UInt128(0)
    for byte in (p.offset ÷ 8):((p.offset + p.width - 1) ÷ 8)
        bits |= UInt128(Base.unsafe_load(p.record, byte + 1)) << (8byte - p.offset)
    end
    unused = 128 - p.width
    is_signed = T !== Bool && Integer(_PREFIX_bitcast(T, Int128(-1))) < 0
    return T(is_signed ? Base.signed(bits << unused) >> unused : bits << unused >> unused)
end

function Base.unsafe_store!(p::_PREFIX_BitPtr{T}, value) where {T}
    bits = Integer(convert(T, value)) % UInt128
    for byte in (p.offset ÷ 8):((p.offset + p.width - 1) ÷ 8)
        shift = 8byte - p.offset
        mask = (Base.typemax(UInt128) >> (128 - p.width) >> shift) % UInt8
        others = Base.unsafe_load(p.record, byte + 1) & ~mask
        Base.unsafe_store!(p.record, others | (bits >> shift) % UInt8 & mask, byte + 1)
    end
    return p
end

@inline function _PREFIX_bitcast(::Type{T}, x) where {T}
    from, to = Ref(x), Ref{T}()
    Base.GC.@preserve from to begin
        address = Base.unsafe_convert(Ptr{T}, to)
        Base.Libc.memset(address, 0, sizeof(T))
        Base.Libc.memcpy(address, Base.unsafe_convert(Ptr{Cvoid}, from), Base.min(sizeof(T), sizeof(x)))
    end
    return to[]
end

@inline function _PREFIX_member(record::T, name::Symbol) where {T}
    ref = Ref(record)
    return Base.GC.@preserve ref Base.unsafe_load(Base.getproperty(Base.unsafe_convert(Ptr{T}, ref), name))
end

function _PREFIX_record(::Type{T}, members::NamedTuple) where {T}
    ref = Ref(_PREFIX_bitcast(T, 0x00))
    Base.GC.@preserve ref for (name, value) in Base.pairs(members)
        Base.setproperty!(Base.unsafe_convert(Ptr{T}, ref), name, value)
    end
    return ref[]
end

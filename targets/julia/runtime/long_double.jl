"""
C's `long double`, where that is wider than a `double`. It only stores a number: convert it from
any `Real`, and to `BigFloat` or `Float64`.
"""
struct LongDouble
    bits::(Sys.WORD_SIZE == 32 ? NTuple{3,UInt32} : NTuple{2,VecElement{UInt64}})

    LongDouble(x::Real) = bitcast(LongDouble, long_double_bits(BigFloat(x; precision = 256)))
end

# The x87 format stores the leading bit of its significand; IEEE quadruple precision does not.
const LONG_DIGITS, LONG_STORED = Sys.ARCH in (:x86_64, :i686) ? (64, 64) : (113, 112)
const LONG_BIAS = 16383
const LONG_SPECIAL = 0x7fff

function long_double_bits(x::BigFloat)
    lead = UInt128(1) << (LONG_DIGITS - 1)
    biased, digits = LONG_SPECIAL, isnan(x) ? lead | lead >> 1 : lead
    if iszero(x)
        biased, digits = 0, UInt128(0)
    elseif isfinite(x) && exponent(x) <= LONG_BIAS
        power = max(exponent(x), 1 - LONG_BIAS)
        digits = UInt128(round(BigInt, ldexp(abs(x), LONG_DIGITS - 1 - power)))
        digits == 2lead && ((power, digits) = (power + 1, lead))
        biased = digits < lead ? 0 : power + LONG_BIAS
    end
    top = UInt128(signbit(x)) << 15 | UInt128(biased)
    return top << LONG_STORED | digits & (UInt128(1) << LONG_STORED - 1)
end

function Base.BigFloat(x::LongDouble)
    bits = bitcast(UInt128, x)
    lead = UInt128(1) << (LONG_DIGITS - 1)
    biased = Int(bits >> LONG_STORED & LONG_SPECIAL)
    fraction = bits & (lead - 1)
    magnitude = if biased == LONG_SPECIAL
        BigFloat(iszero(fraction) ? Inf : NaN)
    else
        digits = BigFloat(biased == 0 ? fraction : fraction | lead; precision = 128)
        ldexp(digits, max(biased, 1) - LONG_BIAS - LONG_DIGITS + 1)
    end
    return isodd(bits >> (LONG_STORED + 15)) ? -magnitude : magnitude
end

Base.Float64(x::LongDouble) = Float64(BigFloat(x))
Base.convert(::Type{LongDouble}, x::Real) = LongDouble(x)
Base.:(==)(x::LongDouble, y::LongDouble) = BigFloat(x) == BigFloat(y)
Base.:(==)(x::LongDouble, y::Real) = BigFloat(x) == y
Base.:(==)(x::Real, y::LongDouble) = y == x
Base.hash(x::LongDouble, seed::UInt) = hash(BigFloat(x), seed)
Base.show(io::IO, x::LongDouble) = print(io, "LongDouble(", BigFloat(x), ')')

typedef void *__bindgen_multi_pointer;
typedef __builtin_va_list __bindgen_multi_va_list;
static const int __bindgen_multi_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
static const int __bindgen_multi_char_is_signed = (char)-1 < 0;
static const int __bindgen_multi_wchar_is_signed = (__WCHAR_TYPE__)-1 < 0;
static const int __bindgen_multi_long_double_digits = __LDBL_MANT_DIG__;

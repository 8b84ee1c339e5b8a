/* Found through `include_dirs`, and the library's own by `own_headers`. */
void from_more(int by_header);

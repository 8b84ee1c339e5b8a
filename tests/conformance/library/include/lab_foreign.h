/* Beside the library's header, but foreign by `foreign_headers`. */
int lab_foreign(void);

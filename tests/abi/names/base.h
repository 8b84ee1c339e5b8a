/* Something of each kind that makes generated code name things. Every name here starts with zq. */
typedef enum { ZQ_OK, ZQ_FAILED } zq_status;
typedef enum { ZQ_RED = 1, ZQ_BLUE = 2 } zq_colours;
typedef struct zq_box *zq_box_t;
typedef union { int zq_whole : 7; float zq_real; char zq_letters[4]; } zq_mixed;
extern int zq_variable;

zq_status zq_open(const char *zq_text, zq_box_t *zq_made);
zq_status zq_close(zq_box_t zq_box);
const char *zq_describe(zq_colours zq_colour, zq_mixed zq_value);
zq_status zq_list(zq_box_t zq_box, double *zq_filled, int zq_count, int *zq_sum);
int zq_visit(int (*zq_callback)(int zq_number, void *zq_data), void *zq_data);
int zq_use(zq_box_t zq_box, const char *zq_text, const float *zq_array, int zq_count);

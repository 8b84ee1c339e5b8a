/* Another way into the same library, as CUDA's runtime is beside its driver. */
typedef struct twin_thing twin_thing;
typedef struct twin_guest twin_guest;
typedef struct twin_place *twin_place;

twin_thing *twin_open(int id);
void twin_close(twin_thing *thing);
twin_guest *twin_invite(int id);
void twin_dismiss(twin_guest *guest);

void twin_begin(twin_guest *queue);
twin_guest *twin_end(twin_guest *queue);
void twin_run(twin_guest *guest);

void twin_current(twin_place *place);
void twin_enter(twin_place place);
void twin_retain(twin_place *retained, int number);
void twin_release(int number);
void twin_reset(int number);

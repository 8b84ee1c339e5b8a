/* Built in several versions. ANSWER is the major version that one reports, and NAME tells it from the others. */
#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)

int side_property(int which, int *value) { *value = which == 7 ? ANSWER : 0; return 0; }
unsigned long side_number(void) { return ANSWER * 1000 + 90; }
int side_version(void) { return ANSWER * 1000; }
const char *side_text(void) { return "side " QUOTE_VALUE(ANSWER) ".9"; }
void side_parts(int *major, int *minor, int *patch) { *major = ANSWER; *minor = *patch = 9; }

const char *library_name(void) { return NAME; }
const char *chosen_by_number(void) { return NAME; }
const char *chosen_by_text(void) { return NAME; }
const char *chosen_by_parts(void) { return NAME; }
const char *chosen_by_guess(void) { return NAME; }
const char *never_chosen(void) { return NAME; }

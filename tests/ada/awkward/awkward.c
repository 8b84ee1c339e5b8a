#include "awkward.h"

#include <stdio.h>
#include <stdlib.h>

const char motto[] = "onwards";
const int answer = 42;
const pair origin = {3, 4};

int edge_count(struct edge *first) { return first ? 1 + edge_count(first->next) : 0; }
int node_degree(const node *of, struct edge ignored) { return edge_count(of->first) + ignored.to.system; }
int größe(int a, int b, int c, int d) { return a + b + c + d; }
int support(int a, int b) { return a - b; }
int image(int item) { return item; }
int mode_number(int mode) { return mode; }
float lane_sum(lanes all) { return all[0] + all[1] + all[2] + all[3]; }
int squeezed_sum(squeezed all) { return all.c + all.within.x + all.more[1].pair[1]; }
int narrow_sum(narrow all) { return all.sign + all.on + (int)all.which + (int)all.all; }
int combine(combiner *with, int x) { return with(x, x); }

int split(int whole, int *tens, int *ones) { return *tens = whole / 10, *ones = whole % 10, whole; }
int spell(int number, char *text, size_t room) { return snprintf(text, room, "%d", number); }
int count_up(int *numbers, size_t room) {
    size_t used = room < 3 ? room : 3;
    for (size_t i = 0; i < used; i++) numbers[i] = (int)i + 1;
    return (int)used;
}
int add_all(const int *some, const int *others, size_t count) {
    int sum = !some * 100 + !others * 1000;
    while (count--) sum += (some ? some[count] : 0) + (others ? others[count] : 0);
    return sum;
}
int *make_squares(int count) {
    int *squares = malloc((size_t)count * sizeof *squares);
    while (count--) squares[count] = count * count;
    return squares;
}
void let_go(void *block) { free(block); }
void describe(char *name, size_t room, int *number) { *number = snprintf(name, room, "seven") + 2; }

static int (*hooks[2])(int);
void set_hook(int which, int (*hook)(int)) { hooks[which] = hook; }
int run_hook(int which, int x) { return hooks[which](x); }
pair map_pair(pair (*map)(pair), pair given) { return map(given); }

static int doors;
static const pair *place_watched;
void open_doors(door *front, door *back) { *front = malloc(1), *back = malloc(1), doors += 2; }
void shut(door which) { free(which), doors--; }
void watch(door which, const pair *place) { (void)which, place_watched = place; }
int watched(void) { return place_watched->right; }
int open_count(void) { return doors; }

/* A header of types alone, with the name of a predefined unit. */
#pragma once
typedef enum { SIDE_LEFT, SIDE_RIGHT } side;
typedef struct { int x; short pair[2]; } inner;
typedef struct __attribute__((packed)) { char c; inner within; inner more[2]; } squeezed;
typedef struct { char sign : 3; _Bool on : 1; side which : 2; int : 5; long long all : 64; } narrow;
typedef union { char bytes[3]; int bit : 2; } uneven;

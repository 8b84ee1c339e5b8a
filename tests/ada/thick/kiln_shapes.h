#pragma once

typedef struct { float width, height; } kiln_tile;

// Kernels that show how strict a double is. Each takes one buffer and one number.

struct alignas(16) Quad { int x, y, z, w; };

KERNEL read_at(int *cells, int n) { cells[0] = cells[n]; }

KERNEL write_at(int *cells, int n) { cells[n] = 1; }

KERNEL add_at(int *cells, int n) { ATOMIC_ADD(cells + n, 1); }

KERNEL load_quad_at(int *cells, int n) {
    Quad quad = *(Quad *)(cells + n);
    cells[0] = quad.y;
}

KERNEL store_quad_at(int *cells, int n) { *(Quad *)(cells + n) = Quad{n, n, n, n}; }

KERNEL shared_at(int *cells, int n) {
    SHARED int tile[8];
    SHARED int next[8];
    int *volatile inside = tile;
    next[0] = 0;
    cells[0] = n < 0 ? inside[-n] : tile[n];
}

KERNEL too_much_shared(int *cells, int n) {
    SHARED int tile[20000];
    tile[cells[1]] = n;
    cells[0] = tile[n];
}

KERNEL divide_by(int *cells, int n) { cells[0] = cells[1] / n; }

KERNEL add_to_max(int *cells, int n) { cells[0] = 2147483647 + n; }

KERNEL barrier_below(int *cells, int n) {
    if (THREAD(x, 0) < n) BARRIER();
}

KERNEL two_barriers(int *cells, int n) {
    if (THREAD(x, 0) < n) {
        BARRIER();
        cells[0] = 1;
    } else {
        BARRIER();
        cells[1] = 1;
    }
}

KERNEL shuffle_below(int *cells, int n) {
    int value = THREAD(x, 0);
    if (value < n) value = FROM_LANE(value, 0);
    BARRIER();
    cells[THREAD(x, 0)] = value;
}

KERNEL two_shuffles(int *cells, int n) {
    if (THREAD(x, 0) < n) cells[0] = FROM_LANE(n, 0);
    else cells[1] = FROM_LANE(n, 1);
}

KERNEL from_last_lane(int *cells, int n) {
    if (THREAD(x, 0) < n) cells[THREAD(x, 0)] = FROM_LANE(THREAD(x, 0), WARP - 1);
}

KERNEL no_barrier(int *cells, int n) {
    SHARED int tile[64];
    tile[THREAD(x, 0)] = n;
    cells[BLOCK(x, 0) * 64 + THREAD(x, 0)] = tile[0];
}

KERNEL note_order(int *cells, int n) { cells[1 + ATOMIC_ADD(cells, 1)] = BLOCK(x, 0); }

// Each block waits for the one before it: by ticket if n is 0, which is safe, and otherwise by index.
KERNEL chain(int *cells, int n) {
    SHARED int place;
    volatile int *done = cells + 2;
    place = n == 0 ? ATOMIC_ADD(cells, 1) : BLOCK(x, 0);
    FENCE();
    if (place > 0 && done[place - 1] == 0) cells[1] = 1;
    while (place > 0 && done[place - 1] == 0) {}
    done[place] = place + 1;
}

// Reads every nth cell from the 256th on.
KERNEL gather(int *cells, int n) {
    int at = BLOCK(x, 0) * 64 + THREAD(x, 0);
    cells[at] = cells[256 + at * n];
}

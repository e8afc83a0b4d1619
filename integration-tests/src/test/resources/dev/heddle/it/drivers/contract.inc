// Correct kernels, for every driver.

KERNEL echo(signed char b, GLOBAL i64 *out, short s, double d, int i, float f, GLOBAL int *absent, i64 l, int last) {
    out[0] = b;
    out[1] = s;
    out[2] = (i64)(d * 4);
    out[3] = i;
    out[4] = (i64)(f * 4);
    out[5] = absent == 0;
    out[6] = l;
    out[7] = last;
}

// For 2 x 3 x 4 blocks of 5 x 3 x 2 threads. Each block reverses its threads' numbers through shared memory.
KERNEL mirror(GLOBAL int *out) {
    SHARED int numbers[30];
    int block = (BLOCK(z, 2) * 3 + BLOCK(y, 1)) * 2 + BLOCK(x, 0);
    int thread = (THREAD(z, 2) * 3 + THREAD(y, 1)) * 5 + THREAD(x, 0);
    numbers[thread] = block * 100 + thread;
    BARRIER();
    out[block * 30 + thread] = numbers[29 - thread];
}

// For one thread.
KERNEL append(GLOBAL int *number, int digit) {
    number[0] = 10 * number[0] + digit;
}

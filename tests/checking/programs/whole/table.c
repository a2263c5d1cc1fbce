/* Floats, and a table with a line for each row: inputs, output, weights and their changes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    float x[20][2], t[20], w[3], eta = 0.15f;
    int n = 0, errors = 1, late = !strcmp(argv[3], "bias-after-loop");
    int sign = strcmp(argv[3], "flipped-sign") ? 1 : -1;
    FILE *file = fopen(argv[1], "r");
    while (fscanf(file, "%f,%f,%f", &x[n][0], &x[n][1], &t[n]) == 3) n++;
    srand(atoi(argv[2]) + 1);
    for (int j = 0; j < 3; j++) w[j] = 2.0f * rand() / RAND_MAX - 1;
    printf("Start: W = (%.6f, %.6f), bias = %.6f\n", w[0], w[1], w[2]);
    printf("ep\tx1\tx2\tt\ty\tdw1\tdw2\tw1\tw2\tb\n");
    for (int epoch = 1; errors && epoch <= 20; epoch++) {
        float e = 0;
        errors = 0;
        for (int i = 0; i < n; i++) {
            int y = w[0] * x[i][0] + w[1] * x[i][1] + w[2] >= 0 ? 1 : -1;
            e = sign * (t[i] - y), errors += e != 0;
            w[0] += eta * e * x[i][0], w[1] += eta * e * x[i][1], w[2] += late ? 0 : eta * e;
            printf("%d\t%.3f\t%.3f\t%.0f\t%d\t%.4f\t%.4f\t%.4f\t%.4f\t%.4f\n", epoch, x[i][0], x[i][1],
                   t[i], y, eta * e * x[i][0], eta * e * x[i][1], w[0], w[1], w[2]);
        }
        if (late) w[2] += eta * e;
        printf("---- errors in this epoch: %d\n", errors);
    }
    return 0;
}

/* A student's perceptron in C. students.py describes the jobs that it reads. */
#include <stdio.h>
#include <stdlib.h>

static double table[2000][17];
static int n, rows;

static void show(int form, const double *w, int epoch, int row, double v, int e) {
    if (form == 1) printf("epoch %d, row %d: sum=%f e=%d ->", epoch, row + 1, v, e);
    if (form == 4) printf("%4d |%3d |%8.3f |%8.3f |%3d |", epoch, row, table[row][0], v, e);
    if (form == 5) printf("Gewichte nach Schritt %d: [", epoch);
    if (form == 6) printf("Iteration no. %d\n\tnet input: %.2f\n", epoch, v);
    if (form == 7) printf("%d) {", epoch);
    if (form == 8) printf("%d,%d,", epoch, row);
    for (int j = 0; j < n; j++) {
        const char *comma = j < n - 1 ? "," : "";
        if (form == 0) printf("%f ", w[j]);
        if (form == 1) printf(" w%d=%.5f", j + 1, w[j]);
        if (form == 2) printf("%g%s", w[j], comma);
        if (form == 3) printf("%.4e\t", w[j]);
        if (form == 4) printf("%10.4f |", w[j]);
        if (form == 6) printf("\tNew value of weight %d is %f\n", j, w[j]);
        if (form == 7) printf("%+.6E%s", w[j], j < n - 1 ? "; " : "}");
        if (form == 8) printf("%.3f%s", w[j], comma);
        if (form == 5) printf("%.17g%s", w[j], j < n - 1 ? ", " : "]");
    }
    printf("\n");
}

static double held(double value, int single) { return single ? (float)value : value; }

static void train(const double *job, int count) {
    int form = job[0], when = job[1], step = job[2], sign = job[3], zero = job[4];
    int slip = job[7], single = job[9], length = count - 12 - n, order[2000], e = 0, i = 0;
    double w[17], old[17], eta = held(job[11], single), v = 0;
    for (int j = 0; j < n; j++) w[j] = held(job[12 + j], single);
    for (int k = 0; k < length; k++) order[k] = job[12 + n + k];
    if (job[10]) show(form, w, 0, 0, 0, 0);
    for (int epoch = 1; epoch <= job[8]; epoch++) {
        int errors = 0, signed_errors = 0;
        for (int j = 0; j < n; j++) old[j] = w[j];
        for (int k = length - 1; job[5] && k > 0; k--) {
            int other = rand() % (k + 1), kept = order[k];
            order[k] = order[other], order[other] = kept;
        }
        for (int k = slip == 10; k < length - (slip == 9); k++) {
            const double *used = slip == 1 ? old : w, *x = table[i = order[k]];
            int t = sign * x[n - 1];
            v = slip == 8 ? 0 : used[n - 1];
            for (int j = 0; j < n - 1; j++) v = held(v + used[j] * x[j] / job[6], single);
            int y = v > 0 ? 1 : v < 0 ? -1 : zero ? zero : -t;
            e = t - (slip == 5 && y < 0 ? 0 : y);
            errors += e != 0, signed_errors += e;
            double change = (slip == 7 ? 1 : eta) * (slip == 4 ? -e : e) / step;
            for (int j = 0; j < n - 1; j++)
                w[j] = held(w[j] + change * x[slip == 6 && j == 1 ? 0 : j] / job[6], single);
            if (slip != 2 && slip != 3) w[n - 1] = held(w[n - 1] + change, single);
            if (when == -1 || (when == 0 && e)) show(form, w, epoch, i, v, e);
        }
        if (slip == 3) w[n - 1] = held(w[n - 1] + eta * e / step, single);
        if (when > 0 && epoch % when == 0) show(form, w, epoch, i, v, e);
        if (!(slip == 11 ? signed_errors : errors)) {
            printf("No errors left after %d passes.\n", epoch);
            break;
        }
    }
}

static int read_line(FILE *file, double *into) {
    static char line[20000];
    int count = 0;
    if (!fgets(line, sizeof line, file)) return 0;
    for (char *at = line, *end; into[count] = strtod(at, &end), end != at; at = end) count++;
    return count;
}

int main(int argc, char **argv) {
    static double job[2100];
    FILE *file = fopen(argv[argc - 1], "r");
    for (int count; (count = read_line(file, job)); rows++) {
        n = count;
        for (int j = 0; j < n; j++) table[rows][j] = job[j];
    }
    for (int count; (count = read_line(stdin, job)); printf("@@@\n")) train(job, count);
    return 0;
}

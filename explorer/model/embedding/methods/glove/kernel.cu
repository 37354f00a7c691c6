// GloVe on an NVIDIA card. A warp takes a run of pairs from one tile, and steps them one by one.
// Constants: DIM, SIDE (of a tile), ALPHA, CLIP, SUM_GROWTH.

extern "C" __global__ void __launch_bounds__(32) train_runs(
    float* centre, float* centre_biases, float* centre_sums,
    float* context, float* context_biases, float* context_sums,
    const int* cells, const float* log_xs,
    const int64* runs,  // (runs, 4): start, end, first row and first column
    const int64* order, double log_x_max, double rate, int64 first_turn, int64 stop,
    double2* totals  // each warp's summed loss, and its pairs
) {
    double2 total = {0, 0};
    for (int64 turn = first_turn + blockIdx.x; turn < stop; turn += gridDim.x) {
        const int64* run = runs + 4 * order[turn];
        int64 start = run[0], end = run[1];
        int first_row = run[2], first_column = run[3];
        float loss = 0.0f;
        for (int64 at = start; at < end; at++) {
            int i = first_row + cells[at] / SIDE, j = first_column + cells[at] % SIDE;
            float log_x = log_xs[at];
            Vector w_i = load(centre, i), w_j = load(context, j);
            float biases = __ldcg(centre_biases + i) + __ldcg(context_biases + j);
            float sum_i = __ldcg(centre_sums + i), sum_j = __ldcg(context_sums + j);
            // f(x) = (x / x_max)^α below x_max, else 1
            float f = __expf((float)ALPHA * fminf(log_x - (float)log_x_max, 0.0f));
            // J = Σ f(X_ij) · (w_i·w̃_j + b_i + b̃_j − log X_ij)²
            float error = dot(w_i, w_j) + biases - log_x;
            loss += f * error * error;
            float g = fmaxf(fminf(2.0f * f * error, (float)CLIP), -(float)CLIP);
            float growth = (float)SUM_GROWTH * g * g;
            float step_i = (float)rate * g * rsqrtf(sum_i + growth);
            float step_j = (float)rate * g * rsqrtf(sum_j + growth);
            // w_i −= step_i · w̃_j;   w̃_j −= step_j · w_i
            add_to_row(centre, i, -step_i, w_j);
            add_to_row(context, j, -step_j, w_i);
            if (LANE == 0) {
                atomicAdd(centre_biases + i, -step_i);
                atomicAdd(context_biases + j, -step_j);
                atomicAdd(centre_sums + i, growth);
                atomicAdd(context_sums + j, growth);
            }
            __syncwarp();
        }
        total.x += loss;
        total.y += end - start;
    }
    if (LANE == 0) totals[blockIdx.x] = total;
}

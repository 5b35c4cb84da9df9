// A user's C++ program: fits a line to y = 2x + 1, and prints its value at x = 2.5.
#include <amsurrogate.h>

#include <iostream>
#include <memory>
#include <vector>

int main() {
    ams_context *ctx = nullptr;
    if (ams_context_new(&ctx) != AMS_OK) {
        return 1;
    }
    std::unique_ptr<ams_context, decltype(&ams_context_free)> owner(ctx, ams_context_free);
    const std::vector<double> x{1, 2, 3, 4, 5, 6, 7, 8};
    const std::vector<double> y{3, 5, 7, 9, 11, 13, 15, 17};
    const double setting = 2.5;
    double prediction = 0;
    ams_table *table = nullptr;
    ams_options *columns = nullptr;
    ams_dataset *dataset = nullptr;
    ams_model *model = nullptr;
    const bool failed = ams_table_new(ctx, &table) ||
                        ams_table_add_numbers(ctx, table, "x", x.data(), x.size()) ||
                        ams_table_add_numbers(ctx, table, "y", y.data(), y.size()) ||
                        ams_options_new(ctx, "factors=x targets=y", &columns) ||
                        ams_dataset_new(ctx, table, columns, &dataset) ||
                        ams_model_fit(ctx, "linear", dataset, nullptr, &model) ||
                        ams_model_eval(ctx, model, 1, &setting, 1, 1, &prediction, 1, 1);
    std::cout << ams_context_message(ctx) << prediction << '\n';
    ams_model_free(model);
    ams_dataset_free(dataset);
    ams_options_free(columns);
    ams_table_free(table);
    return failed;
}

function result = predict(model, rows, varargin)
    % Predict each target for rows of settings, with intervals and flags.
    %
    %   result = amsurrogate.predict(model, struct('layer', [0.1 0.2], 'speed', [40 60]));
    %   result.tables.predictions
    %
    % MODEL is an amsurrogate.Model, or the path of a model file. ROWS is a struct of columns, a
    % table, or the path of a file; its columns are matched to the factors by name.
    %
    % amsurrogate.describe('predict') lists the options.
    narginchk(2, Inf);
    request = amsurrogate.internal.Request({'predict', 'read'}, varargin);
    result = request.result('model_predict', amsurrogate.internal.as_model(model), ...
                            request.load_table(rows, 'rows'), request.options('predict'));
end

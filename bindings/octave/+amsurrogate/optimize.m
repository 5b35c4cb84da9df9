function result = optimize(model, varargin)
    % Find the settings that best meet your goals.
    %
    %   result = amsurrogate.optimize(model, 'goals', {'min cost', 'uts >= 120'});
    %   result.tables.settings
    %
    % MODEL is an amsurrogate.Model, or the path of a model file.
    %
    % amsurrogate.describe('optimize') lists the options.
    narginchk(1, Inf);
    request = amsurrogate.internal.Request({'optimize', 'read'}, varargin);
    result = request.result('optimize', amsurrogate.internal.as_model(model), ...
                            request.options('optimize'));
end

function source = export(model, varargin)
    % Give a model as source code that predicts without the library.
    %
    %   amsurrogate.write(amsurrogate.export(model), 'model.c')
    %
    % MODEL is an amsurrogate.Model, or the path of a model file.
    %
    % amsurrogate.describe('export') lists the options.
    narginchk(1, Inf);
    request = amsurrogate.internal.Request({'export'}, varargin);
    source = request.run('model_export', amsurrogate.internal.as_model(model), ...
                         request.options('export'));
end

function result = dataset(data, varargin)
    % Check the data: its targets, its factors, their dependences, and any rows left out.
    %
    %   amsurrogate.dataset(data, 'factors', 'layer:speed', 'targets', 'uts')
    %
    % DATA is a struct of columns, a table, or the path of a file.
    %
    % amsurrogate.describe('dataset') lists the options.
    narginchk(1, Inf);
    request = amsurrogate.internal.Request({'dataset', 'read'}, varargin);
    result = request.result('dataset_summary', request.load_dataset(data));
end

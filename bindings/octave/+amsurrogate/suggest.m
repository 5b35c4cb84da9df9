function result = suggest(data, varargin)
    % Choose the next runs to print, to meet your goals or to learn the space.
    %
    %   next = amsurrogate.suggest(data, 'space', space, 'targets', 'uts', 'goals', 'max uts');
    %   next.tables.runs
    %
    % DATA is a struct of columns, a table, or the path of a file. The options 'factors' and
    % 'targets' name its columns; amsurrogate.describe('dataset') tells how.
    %
    % amsurrogate.describe('suggest') lists the options.
    narginchk(1, Inf);
    request = amsurrogate.internal.Request({'suggest', 'dataset', 'read'}, varargin);
    tested = request.load_dataset(data);
    result = request.result('suggest', tested, request.options('suggest'));
end

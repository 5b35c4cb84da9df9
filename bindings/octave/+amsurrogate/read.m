function data = read(file, varargin)
    % Read the table in a CSV, text or xlsx file.
    %
    %   data = amsurrogate.read('results.csv')
    %   data = amsurrogate.read('results.xlsx', 'sheet', 'Tensile')
    %
    % DATA is a table where the host has them, and otherwise a struct of columns. A column holds
    % doubles with NaN for a gap, or is a cell array of labels with '' for a gap.
    %
    % amsurrogate.describe('read') lists the options.
    narginchk(1, Inf);
    request = amsurrogate.internal.Request({'read'}, varargin);
    native = request.load_table(amsurrogate.internal.as_text(file, 'the path'), 'the path');
    request.result('table_summary', native); % which issues the warnings of reading
    data = amsurrogate.internal.table_to_host(amsurrogate_mex('table', native.id));
end

function [names, columns] = columns_of(source, role)
    % The names and the columns of a struct or a table.
    if isa(source, 'table')
        names = source.Properties.VariableNames;
    elseif isstruct(source) && isscalar(source)
        names = fieldnames(source)';
    elseif isstruct(source)
        error('amsurrogate:data', ['%s is an array of structs, not one struct of columns; in ' ...
              'struct(), labels need double braces: ' ...
              'struct(''material'', {{''PLA'', ''ABS''}})'], role);
    else
        error('amsurrogate:argument', ['%s must be a struct of named columns, a table or the ' ...
              'path of a file, not %s'], role, amsurrogate.internal.shape_of(source));
    end
    columns = cellfun(@(name) source.(name), names, 'UniformOutput', false);
end

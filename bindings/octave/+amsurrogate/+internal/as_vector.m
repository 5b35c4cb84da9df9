function vector = as_vector(value, role)
    if ~isvector(value) && ~isempty(value)
        error('amsurrogate:data', '%s must be one row or column, not %s', role, ...
              amsurrogate.internal.shape_of(value));
    end
    vector = value(:);
end

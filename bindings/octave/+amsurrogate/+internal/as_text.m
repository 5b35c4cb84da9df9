function text = as_text(value, role)
    % A row of characters, from one or from a string.
    text = value;
    if isstring(value) && isscalar(value)
        text = char(value);
    end
    if ~ischar(text) || ~(isrow(text) || isempty(text))
        error('amsurrogate:argument', '%s must be one row of text, not %s', role, ...
              amsurrogate.internal.shape_of(value));
    end
end

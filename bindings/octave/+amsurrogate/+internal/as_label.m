function label = as_label(number)
    % The shortest text that reads back as this double; NaN is an empty cell.
    label = '';
    digits = 15;
    while ~isnan(number) && str2double(label) ~= number && digits <= 17
        label = sprintf('%.*g', digits, number);
        digits = digits + 1;
    end
end

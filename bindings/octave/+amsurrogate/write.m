function write(contents, file)
    % Write a table as CSV in full precision, or text as UTF-8.
    %
    %   amsurrogate.write(plan.tables.runs, 'runs.csv')
    %   amsurrogate.write(result.to_html(), 'report.html')
    %
    % A failure leaves any earlier file as it was.
    narginchk(2, 2);
    file = amsurrogate.internal.as_text(file, 'the path');
    if ischar(contents) || isstring(contents)
        text = amsurrogate.internal.as_text(contents, 'what to write');
        amsurrogate.internal.call('text_write', text, file);
    else
        native = amsurrogate.internal.table_from_host(contents, 'the table to write');
        amsurrogate.internal.call('table_write', native, file);
    end
end

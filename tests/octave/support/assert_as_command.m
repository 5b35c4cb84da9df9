function assert_as_command(result, words)
    % Every table and warning is what the command gives for these words, to the last digit.
    [status, printed] = system(['amsurrogate ' words ' --format json 2>/dev/null']);
    assert(status, 0);
    assert(result.format('json'), printed);
end

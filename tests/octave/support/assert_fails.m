function assert_fails(action, topic, words)
    % The action raises amsurrogate:TOPIC, with these words in its message, and leaks no handle.
    before = amsurrogate_mex('handles');
    try
        action();
    catch failure
        assert(failure.identifier, ['amsurrogate:' topic]);
        assert(~isempty(strfind(failure.message, words)), 'it said: %s', failure.message);
        assert(amsurrogate_mex('handles'), before);
        return
    end
    error('it did not fail');
end

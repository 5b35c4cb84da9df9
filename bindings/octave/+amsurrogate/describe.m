function result = describe(topic)
    % List the library's kinds and options, with their defaults and ranges.
    %
    %   amsurrogate.describe()          every kind of model and design
    %   amsurrogate.describe('fit')     the kinds and options of an action
    %   amsurrogate.describe('forest')  the options of a kind
    %
    % Any function that takes options also takes 'threads', N (0, the default, uses every
    % processor) and 'progress', true.
    if nargin == 0
        topic = [];
    else
        topic = amsurrogate.internal.as_text(topic, 'the topic');
    end
    result = amsurrogate.Result(amsurrogate.internal.call('describe', topic));
end

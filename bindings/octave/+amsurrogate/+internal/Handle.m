classdef Handle < handle
    % One object of the library, which is freed along with its last reference.

    properties (SetAccess = private, Transient)
        id = uint64(0)
    end

    methods
        function self = Handle(id)
            self.id = id;
        end

        function delete(self)
            amsurrogate_mex('free', self.id);
        end
    end
end

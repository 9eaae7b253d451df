-- Sends requests in batches without waiting for the replies. wrk's latency figures are then meaningless.
--   wrk -s scripts/wrk/pipeline.lua http://127.0.0.1:8080/rest/hello -- 16

local batch

function init(args)
  local depth = tonumber(args[1] or 16)
  assert(depth and depth >= 1, "the argument is the number of requests in a batch")
  batch = string.rep(wrk.format(), depth)
end

function request()
  return batch
end

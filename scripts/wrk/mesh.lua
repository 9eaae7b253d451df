-- Calls IHelloService.hash through a consumer agent, each time with 0 to 1,023 random alphanumerics.
--   wrk -t1 -c512 -d10s -s scripts/wrk/mesh.lua http://127.0.0.1:20000/
-- A parameter is a random stretch of one random text, which costs wrk far less than drawing every character.

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
local FORM = "interface=com.alibaba.dubbo.performance.demo.provider.IHelloService"
  .. "&method=hash&parameterTypesString=Ljava%2Flang%2FString%3B&parameter="
local LONGEST = 1023
local STARTS = 65536

local threads = 0
local text
local heads = {}

function setup(thread)
  threads = threads + 1
  thread:set("mesh_seed", os.time() + threads)
end

function init()
  math.randomseed(mesh_seed or os.time())
  local characters = {}
  for i = 1, STARTS + LONGEST do
    local at = math.random(#ALPHABET)
    characters[i] = ALPHABET:sub(at, at)
  end
  text = table.concat(characters)

  -- All of a request but its parameter, for each length.
  wrk.headers["Content-Type"] = "application/x-www-form-urlencoded"
  for length = 0, LONGEST do
    local whole = wrk.format("POST", nil, nil, FORM .. text:sub(1, length))
    heads[length] = whole:sub(1, #whole - length)
  end
end

function request()
  local length = math.random(0, LONGEST)
  local start = math.random(STARTS)
  return heads[length] .. text:sub(start, start + length - 1)
end

-- Types a mistake into the open config, applies the quick fix, and prints what Neovim showed as JSON.
local function session()
  local settings = { name = "mmlint", cmd = { vim.env.PYTHON, "-m", "mmlint", "server" }, root_dir = vim.fn.getcwd() }
  local id = (vim.lsp.start or vim.lsp.start_client)(settings)
  vim.lsp.buf_attach_client(0, id)
  local function wait_for(count)
    assert(vim.wait(60000, function()
      return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == count
    end, 20), "timed out")
  end

  local line = "model = dict(head=dict(init_cfg=dict(type='Normal', layer='😀'), num_clases=4))"
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { line })
  wait_for(1)
  local found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
  local seen = { rule = found.code, marked = line:sub(found.col + 1, found.end_col) }

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  vim.lsp.buf.code_action()
  wait_for(0)
  seen.fixed = vim.api.nvim_get_current_line()

  vim.lsp.buf.definition()
  vim.wait(60000, function() return vim.fn.expand("%:t") == "base.py" end, 20)
  seen.definition = vim.fn.expand("%:t") .. ": " .. vim.trim(vim.api.nvim_get_current_line())
  return seen
end

local _, result = pcall(session)
io.stdout:write(vim.fn.json_encode(result))
vim.cmd("qall!")

# Made-up tables. Rates are requests a second.
accounts:
  strategy: autoscaled
  item_size_bytes: 1500
  budget_usd: 200
  reads: { get_account: 900, check_login: 300 }
  writes: { save_account: 40 }
invoices:
  strategy: autoscaled
  item_size_bytes: 6000
  budget_usd: 300
  reads: { get_invoice: 150 }
  writes: { issue_invoice: 45 }
feature-flags:
  strategy: on_demand
  item_size_bytes: 400
  budget_usd: 5
  reads: { get_flag: 2 }
  writes: { set_flag: 0.01 }
